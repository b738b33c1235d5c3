import fs from 'node:fs';
import path from 'node:path';
import ts from 'typescript';
import { expect, test } from 'vitest';

const because = (reason, ...services) => services.map((service) => [service, reason]);

/** Services that an action or a download calls and that the API leaves out, each with the reason. */
const NO_ROUTE = Object.fromEntries([
  ...because(
    'It is part of signing in.',
    'createFirstAdministrator',
    'acceptInvitation',
    'checkPassword',
    'recordRefusal',
    'countTry',
  ),
  ...because(
    'A stolen token must not take the account or the console over.',
    'changePassword',
    'rename',
    'signOutEverywhere',
    'createToken',
    'createConsoleToken',
  ),
  ...because('It has an address of its own.', 'checkHealth', 'readMetrics'),
  ...because('A proposal makes the same check.', 'demandFreeName', 'listCloudRunServices'),
  ...because('It only saves a person from starting a second draft, which has a route.', 'openForEditing'),
  ...because('It only repeats setMode, which has a route.', 'adoptWatched'),
  ...because('It only fills in a first document. A draft of any document has a route.', 'draftPolicy'),
  ...because('It is the sandbox’s toy.', 'simulateHandEdit', 'resetSandbox'),
]);

const filesIn = (folder, pattern) =>
  fs
    .readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((file) => pattern.test(file) && !file.includes('.test.'))
    .map((file) => path.join(folder, file));

/** The functions that the files import from services. Constants and schemas are told by their names. */
function servicesIn(files) {
  const imports = files
    .flatMap(
      (file) => ts.createSourceFile(file, fs.readFileSync(file, 'utf8'), ts.ScriptTarget.Latest).statements,
    )
    .filter(ts.isImportDeclaration)
    .filter(({ moduleSpecifier }) =>
      /^@\/lib\/services\/(?!views\/|refusal|input|runtime)/.test(moduleSpecifier['text']),
    )
    .filter(({ importClause }) => !importClause.isTypeOnly);
  const names = imports
    .flatMap(({ importClause }) => importClause.namedBindings['elements'])
    .filter(({ isTypeOnly }) => !isTypeOnly)
    .map(({ propertyName, name }) => (propertyName ?? name).text);
  return new Set(names.filter((name) => /^[a-z]/.test(name) && !name.endsWith('Schema')));
}

const called = servicesIn(filesIn('app', /(actions?|route)\.ts$/));
const served = servicesIn(filesIn('lib/api/routes', /\.ts$/));

test('every service that an action calls has a route, or a stated reason why not', () => {
  expect(called).toContain('approveChange');
  expect([...called].filter((name) => !served.has(name) && !(name in NO_ROUTE))).toEqual([]);
});

test('no stated reason has outlived its service', () => {
  expect(Object.keys(NO_ROUTE).filter((name) => served.has(name) || !called.has(name))).toEqual([]);
});
