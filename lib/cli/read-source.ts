import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { Language, Parser, type Node } from 'web-tree-sitter';
import { decodeText, DocumentError } from '@/lib/formats/document-error';
import type { SourceFiles } from '@/lib/formats/terraform/source/module-source';
import type { Syntax } from '@/lib/formats/terraform/source/syntax';
import { asObjects, asString, type JsonObject } from '@/lib/model/json';
import { valueAt } from '@/lib/model/path';

const MOST_BYTES = 4 * 1024 * 1024;
const DEEPEST = 400;

const WHOLE = ['template_literal', 'legacy_index', 'numeric_lit'];

function plain(node: Node, depth = 0): Syntax {
  if (depth > DEEPEST) throw new DocumentError('It is nested too deeply.');
  const children = WHOLE.includes(node.type) ? [] : node.children.filter(({ type }) => type !== 'comment');
  return {
    type: node.type,
    text: children.length > 0 ? '' : node.text,
    children: children.map((child) => plain(child, depth + 1)),
  };
}

/** As OpenTofu does, it takes `a.tofu` in the place of `a.tf`. */
function namesIn(folder: string): string[] {
  const all = fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? fs.readdirSync(folder) : [];
  return all.filter(
    (name) => /^[^.#].*\.(tf|tofu)(\.json)?$/.test(name) && !all.includes(name.replace(/\.tf$|$/, '.tofu')),
  );
}

/** Where `terraform init` put each module. */
function installedIn(root: string): JsonObject[] {
  const file = path.resolve(root, process.env.TF_DATA_DIR || '.terraform', 'modules/modules.json');
  if (!fs.existsSync(file)) return [];
  try {
    return asObjects(valueAt(JSON.parse(decodeText(fs.readFileSync(file), file)), ['Modules']));
  } catch {
    throw new DocumentError('This cannot be read. Run "terraform init" again.', { file });
  }
}

/** The source of a plan's modules, each parsed when it is first needed. `warn` is told of any that is left out. */
export async function readSource(
  root: string,
  plan: JsonObject,
  warn: (message: string) => void,
): Promise<SourceFiles> {
  if (namesIn(root).length === 0)
    throw new DocumentError('There are no .tf files here. Give the folder in which the plan was made.', {
      file: root,
    });
  const installed = installedIn(root);
  const { resolve } = createRequire(import.meta.url);
  await Parser.init({ locateFile: () => resolve('web-tree-sitter/web-tree-sitter.wasm') });
  const grammar = fs.readFileSync(resolve('@tree-sitter-grammars/tree-sitter-hcl/tree-sitter-hcl.wasm'));
  const parser = new Parser().setLanguage(await Language.load(grammar));

  function folderOf(calls: string[]): string | undefined {
    if (calls.length === 0) return root;
    const steps = calls.flatMap((name) => ['module', 'module_calls', name]).slice(1);
    const source = asString(valueAt(plan, ['configuration', 'root_module', ...steps, 'source'])) ?? '';
    const [parent, folder] = /^\.\.?[/\\]/.test(source)
      ? [folderOf(calls.slice(0, -1)), source]
      : [root, asString(installed.find(({ Key }) => Key === calls.join('.'))?.Dir)];
    return parent && folder && path.resolve(parent, folder);
  }

  function parse(file: string): Syntax {
    if (/\.json$|(^|_)override\.\w+$/.test(path.basename(file)))
      throw new DocumentError('Plumbline does not read override files, or configuration in JSON.', { file });
    if (fs.statSync(file).size > MOST_BYTES) throw new DocumentError('It is larger than 4 MB.', { file });
    const tree = parser.parse(decodeText(fs.readFileSync(file), file))!;
    try {
      let fault = tree.rootNode;
      for (let next: Node | undefined = fault; next; next = fault.children.find(({ hasError }) => hasError))
        fault = next;
      if (!fault.hasError) return plain(tree.rootNode);
      throw new DocumentError('This is not valid HCL.', { file, line: fault.startPosition.row + 1 });
    } finally {
      tree.delete();
    }
  }

  return (calls) => {
    const folder = folderOf(calls);
    const files = folder ? namesIn(folder).map((name) => path.join(folder, name)) : [];
    try {
      if (files.length === 0)
        throw new DocumentError('Its files were not found. Run "terraform init" first.');
      const parsed = files.map(parse);
      if (parsed.some(({ children }) => children.length > 0)) return parsed;
      throw new DocumentError('Its files are empty, or contain only comments.', { file: folder });
    } catch (error) {
      if (!(error instanceof DocumentError)) throw error;
      const address = calls.map((name) => `module.${name}`).join('.') || 'the root module';
      warn(`The source of ${address} was left out. ${error.message}`);
    }
  };
}
