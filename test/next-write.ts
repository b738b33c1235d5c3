import { runningSandbox } from '@/lib/services/sandbox/emulator';

/** Holds up or alters the next write on its way to the emulator, as none of its faults can. */
export function onNextWrite(alter) {
  const { gateway } = runningSandbox.get();
  const { start } = gateway;
  gateway.start = async (call, requestId) => {
    gateway.start = start;
    return start(await alter(call), requestId);
  };
}
