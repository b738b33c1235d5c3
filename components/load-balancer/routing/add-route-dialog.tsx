import type { ReactNode } from 'react';
import { optionLabel } from '@/components/form/reference-control';
import { SelectField } from '@/components/form/select-field';
import { TextField } from '@/components/ui/text-field';
import { addRoute } from '@/lib/catalog/blueprints/add-route';
import { candidatesFor } from '@/lib/catalog/rules/candidates';
import { withResource } from '@/lib/model/document';
import { linkOf, type Resource } from '@/lib/model/resource';
import { wordsOf } from '../words-of';
import { AddLabel, EditDialog } from '../editor/edit-dialog';
import { useEditor } from '../editor/editor-context';

export function AddRouteDialog({ urlMap }: { urlMap: Resource }): ReactNode {
  const { document, site, host, replace } = useEditor();
  const services = candidatesFor(urlMap, ['defaultService'], host.graph);

  function add(read: (name: string) => string): string | void {
    if (!read('hosts') && !read('paths')) return 'Give a host, a path or both.';
    const added = addRoute(urlMap, {
      hosts: wordsOf(read('hosts') || '*'),
      paths: wordsOf(read('paths')),
      service: read('service'),
      kind: read('kind') === 'routeRules' ? 'routeRules' : 'pathRules',
    });
    replace(withResource(document, added));
  }

  return (
    <EditDialog
      trigger={<AddLabel>rule</AddLabel>}
      title="Add a rule"
      description="Open it afterwards for redirects, rewrites, splits and the rest."
      submit="Add rule"
      onSubmit={add}
    >
      <TextField
        mono
        label="Hosts"
        name="hosts"
        placeholder="any host"
        hint="Such as www.example.com, *.example.com"
      />
      <TextField
        mono
        label="Paths"
        name="paths"
        placeholder="any path"
        hint="An exact path such as /login, or a prefix such as /api/*"
      />
      <SelectField
        mono
        required
        label="Send to"
        name="service"
        options={services.map((service) => [
          linkOf(service),
          optionLabel(linkOf(service), service, site.project),
        ])}
      />
      <SelectField
        label="Kind"
        name="kind"
        hint="Hosts that already have rules keep the kind that they use."
        options={[
          ['pathRules', 'Path rule: the longest path wins'],
          ['routeRules', 'Route rule: by priority, and can match headers and queries'],
        ]}
      />
    </EditDialog>
  );
}
