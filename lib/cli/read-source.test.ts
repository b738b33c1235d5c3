import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { importTexts } from '@/lib/formats/import';
import { sidesOfPlan } from '@/lib/formats/review/plan-sides';
import { askSource } from '@/lib/formats/review/source-links';
import { lastSegment } from '@/lib/model/link';
import { planOf } from '@/test/terraform-plans';
import { readSource } from './read-source';

async function sidesWith(plan, folder) {
  const imported = importTexts([{ name: 'plan.json', text: JSON.stringify(plan) }]);
  const warnings = [];
  const files = await readSource(folder, plan, (message) => warnings.push(message));
  return { ...sidesOfPlan(imported, askSource(imported, files)), warnings };
}

function folderWith(files) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'plumbline-source-'));
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), String(text));
  }
  return folder;
}

const SERVICES = ['blue', 'green'].map((name) => ({
  type: 'compute_backend_service',
  name,
  values: {},
  unknown: { self_link: true },
}));
const DECLARED = `
resource "google_compute_backend_service" "blue" { name = "blue" }
resource "google_compute_backend_service" "green" { name = "green" }
variable "live" { type = object({ colour = optional(string, "green"), on = bool }) }
locals {
  blue  = google_compute_backend_service.blue.id # A comment.
  green = google_compute_backend_service.green.self_link
  all   = { blue = local.blue, "green" = local.green }
  loop  = local.loop
}`;

function planWith(map) {
  const plan = planOf(...SERVICES, { type: 'compute_url_map', values: {}, ...map });
  plan.configuration.root_module['module_calls'] = { pick: { source: 'example/pick/google' } };
  return { ...plan, variables: { live: { value: { on: 'true' } } } };
}

async function defaultFor(expression, files = {}) {
  const main = `${DECLARED}
resource "google_compute_url_map" "this" {
  name            = "this"
  default_service = ${expression}
}`;
  const plan = planWith({ unknown: { default_service: true } });
  const sides = await sidesWith(plan, folderWith({ 'main.tf': main, ...files }));
  const { defaultService } = sides.after.graph.all('urlMaps')[0];
  return { ...sides, name: defaultService && lastSegment(String(defaultService)) };
}

test.each([
  ['local.all[var.live.colour]', 'green'],
  ['var.live.on ? local.blue : local.green', 'blue'],
  ['var.live.on ? local.blue : false ? local.blue : local.green', 'blue'],
  ['!var.live.on || 1 + 2 * 3 != 7 ? local.blue : local.green', 'green'],
  ['"${values(local.all)[1]}"', 'green'],
  ['join("", google_compute_backend_service.blue[*].id)', 'blue'],
  ['google_compute_backend_service.green.*.id[0]', 'green'],
  ['one([for name, link in local.all : link if name != "blue"])', 'green'],
  ['try(local.all.red, coalesce(null, "", local.blue))', 'blue'],
  ['lookup(merge([local.all, { blue = local.green }]...), "blue", null)', 'green'],
  ['file("colour") == "blue" ? local.blue : local.green', undefined],
  ['try(local.all[file("colour")], local.blue)', undefined],
  ['"${local.blue}-old"', undefined],
  ['toset(values(local.all))[0]', undefined],
  ['local.loop', undefined],
])('%s is %s', async (expression, expected) => {
  const { name, inferred, unchecked } = await defaultFor(expression);
  expect(name).toBe(expected);
  expect(expected ? inferred : unchecked).toEqual([
    expect.stringMatching(
      expected ? /because the source says so/ : /default_service is known only after apply/,
    ),
  ]);
});

test('a link passes through a module that terraform init has fetched', async () => {
  const call = 'module "pick" {\n source = "example/pick/google"\n among = [local.blue, local.green]\n}\n';
  const fetched = {
    '.terraform/modules/modules.json': '{"Modules": [{"Key": "pick", "Dir": ".terraform/modules/pick"}]}',
    '.terraform/modules/pick/main.tf':
      '\uFEFFvariable "among" {}\r\nvariable "at" { default = 3 }\r\noutput "one" { value = element(var.among, var.at) }\r\n',
  };
  expect((await defaultFor('module.pick.one', { 'call.tf': call, ...fetched })).name).toBe('green');
  expect(await defaultFor('module.pick.one', { 'call.tf': call })).toMatchObject({
    name: undefined,
    warnings: [expect.stringMatching(/module\.pick was left out.*terraform init/)],
  });
});

test.each([
  ['broken.tf', 'locals {\n  a = [\n}\n', /broken\.tf:\d: This is not valid HCL/],
  ['main_override.tf', '', /does not read override files/],
])('a module with %s is left out, and named', async (name, text, message) => {
  expect(await defaultFor('local.blue', { [name]: text })).toMatchObject({
    name: undefined,
    warnings: [expect.stringMatching(message)],
  });
});

test.each([
  ['is empty', ''],
  ['is one comment, because its lines end in CR alone', `# The shop.${DECLARED}`.replaceAll('\n', '\r')],
])('a source that %s is not passed over in silence', async (_, text) => {
  const plan = planWith({ unknown: { default_service: true } });
  const { warnings } = await sidesWith(plan, folderWith({ 'main.tf': text }));
  expect(warnings).toEqual([
    expect.stringMatching(/root module was left out.*empty, or contain only comments/),
  ]);
});

test('the blocks of a dynamic block are found by their values, and not in a source that was not planned', async () => {
  const names = ['green', 'blue'];
  const plan = planWith({
    values: { path_matcher: names.map((name) => ({ name })) },
    unknown: { path_matcher: names.map(() => ({ default_service: true })) },
  });
  const source = (name) => `${DECLARED}
resource "google_compute_url_map" "this" {
  name = "${name}"
  dynamic "path_matcher" {
    for_each = { blue = "green", green = "blue" }
    iterator = it
    content {
      name            = it.key
      default_service = local.all[it.value]
    }
  }
}`;
  const { after } = await sidesWith(plan, folderWith({ 'main.tf': source('this') }));
  expect(after.graph.all('urlMaps')[0].pathMatchers).toMatchObject([
    { name: 'green', defaultService: expect.stringMatching(/blue$/) },
    { name: 'blue', defaultService: expect.stringMatching(/green$/) },
  ]);
  const stale = await sidesWith(plan, folderWith({ 'main.tf': source('other') }));
  expect(stale.inferred.join()).not.toContain('the source says so');
});
