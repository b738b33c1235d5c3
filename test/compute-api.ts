const pathOf = (link) => link.slice(link.indexOf('projects/'));

/** Plain HTTP calls to an emulator, for acting behind the product's back. Links may be full or partial. */
export function computeApi(url) {
  async function call(method, link, body?, headers = {}) {
    const response = await fetch(`${url}/compute/v1/${pathOf(link)}`, {
      method,
      headers,
      body: body === undefined ? undefined : JSON.stringify(body),
    });
    return { status: response.status, body: await response.json() };
  }

  async function succeed(...request: Parameters<typeof call>) {
    const { status, body } = await call(...request);
    if (status !== 200) throw new Error(`${status} ${body.error.errors[0].reason}: ${body.error.message}`);
    return body;
  }

  /** Writes and waits for the operation. Throws if the write is refused or its operation fails. */
  async function write(...request: Parameters<typeof call>) {
    const operation = await succeed('POST', `${(await succeed(...request)).selfLink}/wait`);
    if (operation.error) throw new Error(operation.error.errors[0].message);
    return operation;
  }

  const get = (link) => succeed('GET', link);

  return {
    call,
    write,
    get,
    /** Inserts a resource at its link and returns what the server stored. */
    async insert(link, body = {}) {
      const split = link.lastIndexOf('/');
      await write('POST', link.slice(0, split), { name: link.slice(split + 1), ...body });
      return get(link);
    },
    /** Merges fields into a resource under its current fingerprint, as `user` if one is given. */
    async patch(link, fields, user?) {
      const { fingerprint } = await get(link);
      await write('PATCH', link, { fingerprint, ...fields }, user ? { 'x-emulator-user': user } : {});
      return get(link);
    },
    remove: (link) => write('DELETE', link),
    /** Posts to one of the emulator's own controls, such as `faults`. */
    async control(name, body) {
      const response = await fetch(`${url}/_emulator/${name}`, {
        method: 'POST',
        body: JSON.stringify(body),
      });
      if (!response.ok) throw new Error(await response.text());
    },
    writes: async () => (await (await fetch(`${url}/_emulator/stats`)).json()).writes,
  };
}
