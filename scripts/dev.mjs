import './install.mjs';
import { generatePrismaClient, NEXT, node } from './run.mjs';

// Left to itself, Next would listen on every interface, and on a port that the settings don't know.
const { PLUMBLINE_HOST, PORT } = process.env;
generatePrismaClient();
node(NEXT, 'dev', '--hostname', PLUMBLINE_HOST || '127.0.0.1', '--port', PORT || '3000');
