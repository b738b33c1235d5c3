import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import path from 'node:path';

/** Ansible's modules have these hosts written into them, and can only be given a proxy. */
const COMPUTE_HOSTS = ['compute.googleapis.com', 'www.googleapis.com'];

function throwawayCertificate(folder) {
  const [key, cert] = ['key.pem', 'cert.pem'].map((name) => path.join(folder, name));
  const names = COMPUTE_HOSTS.map((host) => `DNS:${host}`).join(',');
  const request =
    'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1 -subj /CN=emulator';
  execFileSync(
    path.join(process.env.PEERS_CLIENTS, 'env/bin/openssl'),
    [...request.split(' '), '-addext', `subjectAltName=${names}`, '-keyout', key, '-out', cert],
    { stdio: 'ignore' },
  );
  return { file: cert, key: fs.readFileSync(key), cert: fs.readFileSync(cert) };
}

/**
 * All that a client can reach: its endpoint, its proxy and its metadata server in one. Requests to Compute and to
 * Certificate Manager go on to the emulator, and the rest are refused.
 */
export async function startFront(emulatorUrl, folder) {
  function serve(request, response) {
    if (!/^\/(compute|v1\/projects\/[^/]+\/locations)\//.test(request.url))
      return response.writeHead(404).end();
    const headers = { ...request.headers, host: new URL(emulatorUrl).host };
    const onward = http.request(emulatorUrl + request.url, { method: request.method, headers }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
    );
    request.pipe(onward.on('error', () => response.destroy()));
  }

  const certificate = throwawayCertificate(folder);
  // By default Node closes an idle connection after 5 s, which a slow client may be about to write to.
  const keptOpen = { keepAliveTimeout: 0 };
  const secure = https.createServer({ ...certificate, ...keptOpen }, serve);
  const server = http.createServer(keptOpen, serve).on('connect', (request, socket) => {
    socket.on('error', () => socket.destroy());
    if (!COMPUTE_HOSTS.some((host) => request.url === `${host}:443`))
      return socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    secure.emit('connection', socket);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    address: `127.0.0.1:${server.address().port}`,
    certificateFile: certificate.file,
    close: () => server.close().closeAllConnections(),
  };
}
