// The kinds that a stored CustomResourceDefinition makes the server serve.
import { memoize } from '../../memoize.ts';
import { crdSchema } from '../../schema/crd.ts';
import { NOWHERE } from '../../yaml/node.ts';
import { fromPlain } from '../../yaml/plain.ts';
import type { Kind, ScalePaths } from '../api/kind.ts';
import { type KubeObject, sameJson } from '../api/object.ts';
import { metadataSchema } from '../built-in/schema.ts';
import { applyDefaults, decodeCustom, dropNulls } from './decode.ts';
import type { CustomResourceDefinition, Version } from './definition/definition.ts';
import type { JsonSchema } from './json-schema.ts';
import { customValidator, finalizerWarnings } from './validate.ts';

/** With the preferred version first. */
export const customKinds: (definition: KubeObject) => readonly Kind[] = memoize((object: KubeObject) => {
  const definition = object as CustomResourceDefinition;
  return servedVersions(definition).map((version) => customKind(definition, version));
});

const fieldSchemaOf = memoize((version: Version) => crdSchema(fromPlain(version, NOWHERE), metadataSchema()));

function customKind(definition: CustomResourceDefinition, version: Version): Kind {
  const { group, names, scope, versions, conversion } = definition.spec;
  const apiVersion = `${group}/${version.name}`;
  const schema = schemaOf(version);
  const storage = versions.find((one) => one.storage) as Version;
  const scale = scalePathsOf(version);
  const validate = customValidator(schema, scale);
  return {
    apiVersion,
    kind: names.kind,
    plural: names.plural,
    singular: names.singular,
    namespaced: scope === 'Namespaced',
    shortNames: names.shortNames ?? [],
    categories: names.categories ?? [],
    subresources: Object.keys(version.subresources ?? {}),
    get schema() {
      return fieldSchemaOf(version);
    },
    isCustom: true,
    scale,
    decode: (value) => decodeCustom(schema, value),
    dropNulls: (object) => dropNulls(schema, object),
    setDefaults: (object) => applyDefaults(schema, object),
    prepare(object, old) {
      const isSame = old && sameJson({ ...object, metadata: null }, { ...old, metadata: null });
      object.metadata.generation = (old?.metadata.generation ?? 0) + Number(!isSame);
    },
    validate(object, old, subresource, notes) {
      if (version.deprecated) notes.warnings.push({ text: deprecationOf(definition, version), path: ['apiVersion'] });
      if (version !== storage && conversion?.strategy === 'Webhook') {
        notes.unchecked.push({ path: ['apiVersion'], what: `the webhook that converts it to ${storage.name}` });
      }
      return validate(object, old, subresource, notes);
    },
    warnings: finalizerWarnings,
    // Without a webhook, a conversion only changes `apiVersion` and prunes.
    fromStorage(object) {
      const kept = decodeCustom(schemaOf(storage), object).object;
      applyDefaults(schemaOf(storage), kept);
      return decodeCustom(schema, { ...kept, apiVersion } satisfies KubeObject).object;
    },
  };
}

function schemaOf({ schema }: Version): JsonSchema {
  return schema?.openAPIV3Schema ?? {};
}

function scalePathsOf({ subresources }: Version): ScalePaths | undefined {
  const { scale } = subresources ?? {};
  const steps = (path: string): string[] => path.split('.').slice(1);
  return (
    scale && {
      replicas: steps(scale.specReplicasPath),
      statusReplicas: steps(scale.statusReplicasPath),
      selector: scale.labelSelectorPath ? steps(scale.labelSelectorPath) : undefined,
    }
  );
}

function deprecationOf(definition: CustomResourceDefinition, version: Version): string {
  const nameOf = ({ name }: Version): string => `${definition.spec.group}/${name} ${definition.spec.names.kind}`;
  const served = servedVersions(definition);
  const successor = served.slice(0, served.indexOf(version)).find(({ deprecated }) => !deprecated);
  return (
    version.deprecationWarning ?? `${nameOf(version)} is deprecated${successor ? `; use ${nameOf(successor)}` : ''}`
  );
}

/** Stable before beta before alpha, the newest first, and then any other name (apimachinery: pkg/version/helpers.go). */
function servedVersions({ spec }: CustomResourceDefinition): Version[] {
  const rank = ({ name }: Version): number => {
    const [, major, stage, minor = 0] = /^v(\d+)(?:(alpha|beta)(\d+))?$/.exec(name) ?? [];
    return major ? (stage === 'alpha' ? 1 : stage ? 2 : 3) * 1e12 + Number(major) * 1e6 + Number(minor) : 0;
  };
  return spec.versions.filter(({ served }) => served).sort((a, b) => rank(b) - rank(a) || (a.name < b.name ? -1 : 1));
}
