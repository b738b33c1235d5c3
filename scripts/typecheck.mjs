import { generatePrismaClient, NEXT, node } from './run.mjs';

generatePrismaClient();
node(NEXT, 'typegen');
node('node_modules/typescript/bin/tsc', '--noEmit');
