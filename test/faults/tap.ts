import { once } from 'node:events';
import http from 'node:http';
import { buffer } from 'node:stream/consumers';
import { isWrite, routeOf } from '@/lib/emulator/api/call';
import { keyOf } from '@/lib/emulator/links';

/**
 * Stands between the console and the emulator, and knows which step of `tap.steps` each request belongs to.
 * `tap.on(moment, step, call)` runs before a step's call, after it, and after its operation has ended;
 * if it gives `false`, what was on its way is dropped.
 */
export async function startTap(emulator) {
  const agent = new http.Agent({ keepAlive: true });
  const stepsByOperation = new Map();
  const tap = { url: '', steps: [], ended: new Set(), on: async () => {}, close };

  function stepOf(route, body) {
    if (route.method === 'wait') return stepsByOperation.get(route.place.name);
    const link = keyOf({ ...route.place, name: route.place.name || body.name });
    const method = isWrite(route) ? route.method : route.method === 'get' && 'wait';
    const step = tap.steps.find(
      (one) => one.method === method && one.resource === link && !tap.ended.has(one),
    );
    return method === 'wait' && !step?.after.every((index) => tap.ended.has(tap.steps[index]))
      ? undefined
      : step;
  }

  async function relay(request, response) {
    const sent = await buffer(request);
    const path = request.url.replace(/^\/compute\/v1\/|\?.*/g, '');
    const route = routeOf(request.method, path);
    const step = route && stepOf(route, sent.length > 0 ? JSON.parse(sent) : {});
    const passes = async (moment) =>
      !step || (await tap.on(moment, step, { method: route.method, path })) !== false;
    const isPoll = route?.method === 'wait';
    if (!isPoll && !(await passes('before'))) return response.destroy();

    const onward = http.request(emulator.url + request.url, { method: request.method, agent });
    response.once('close', () => response.writableFinished || onward.destroy());
    const [reply] = await once(onward.end(sent), 'response');
    const received = await buffer(reply);
    const { kind, name, status, error } = JSON.parse(received);
    if (step && kind === 'compute#operation') stepsByOperation.set(name, step);
    const hasEnded = step && status === 'DONE' && !error;
    if (hasEnded) tap.ended.add(step);
    if (!isPoll && !(await passes('after'))) return response.destroy();
    if (hasEnded && !(await passes('ended'))) return response.destroy();
    response.writeHead(reply.statusCode, { 'content-type': 'application/json' }).end(received);
  }

  const server = http.createServer({ keepAliveTimeout: 65_000 }, (request, response) =>
    relay(request, response).catch(() => response.destroy()),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  tap.url = `http://127.0.0.1:${server.address().port}`;

  function close() {
    server.close();
    server.closeAllConnections();
    agent.destroy();
  }
  return tap;
}
