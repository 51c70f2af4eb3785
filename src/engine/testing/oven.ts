// A small custom resource and its definition.

export function oven(spec?: object): object {
  return { apiVersion: 'bakery.test/v1', kind: 'Oven', metadata: { name: 'deck' }, spec };
}

export function ovenDefinition(spec: object): object {
  const openAPIV3Schema = { type: 'object', properties: { spec: { type: 'object', ...spec } } };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: 'ovens.bakery.test' },
    spec: {
      group: 'bakery.test',
      scope: 'Namespaced',
      names: { kind: 'Oven', plural: 'ovens' },
      versions: [{ name: 'v1', served: true, storage: true, schema: { openAPIV3Schema } }],
    },
  };
}

export const OVEN_DEFINITION: object = ovenDefinition({
  properties: {
    heat: { type: 'integer' },
    fuel: { type: 'string', enum: ['gas', 'wood'] },
    extra: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true, properties: { known: { type: 'string' } } },
  },
});
