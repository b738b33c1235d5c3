export interface ProcessWide<Value> {
  /** Throws before the console has started. */
  get(): Value;
  peek(): Value | undefined;
  set(value: Value | undefined): void;
}

/** Next.js loads separate copies of a module for pages and for start-up, so shared state lives on `globalThis`. */
export function processWide<Value>(name: string): ProcessWide<Value> {
  const slots = globalThis as Record<symbol, Value | undefined>;
  const key = Symbol.for(`plumbline.${name}`);
  return {
    get() {
      const value = slots[key];
      if (value === undefined) throw new Error(`Plumbline's ${name} is not running.`);
      return value;
    },
    peek: () => slots[key],
    set(value) {
      slots[key] = value;
    },
  };
}
