import { goTypeOf } from '../../schema/go-types.ts';
import type { Kind, KindNames } from '../api/kind.ts';
import { copyOf, type KubeObject } from '../api/object.ts';
import { validatorOf } from '../validation/kinds.ts';
import { warningsOf } from '../validation/warnings/warnings.ts';
import { AUTOSCALER, autoscalerAs } from './autoscaler-versions.ts';
import { decodeAs } from './codec.ts';
import { setDefaults } from './defaults/defaults.ts';
import discovery from './discovery.generated.json' with { type: 'json' };
import { SERVER_SCHEMA } from './schema.ts';
import { prepare } from './strategies/strategies.ts';

const CREATED_ON_UPDATE = /^(Service|Endpoints|LimitRange|Lease|Event|RuntimeClass|(Cluster)?Role(Binding)?)$/;

/** In the order of discovery, which puts a kind's preferred version first. */
export const BUILT_IN_KINDS: readonly Kind[] = discovery.map(builtInKind);

/** CustomResourceDefinition and APIService are served by other parts of the server, and have no Go type here. */
export function builtInKind(names: KindNames): Kind {
  const goType = goTypeOf(names.apiVersion, names.kind);
  return {
    ...names,
    goType,
    get schema() {
      return SERVER_SCHEMA.resource(names.apiVersion, names.kind);
    },
    decode: (value) =>
      goType ? decodeAs(goType, value, names.apiVersion) : { object: copyOf(value) as KubeObject, unknownFields: [] },
    setDefaults: (object) => goType && setDefaults(goType, object),
    createsOnUpdate: CREATED_ON_UPDATE.test(names.kind),
    prepare,
    fromStorage:
      goType && names.kind === AUTOSCALER
        ? (object) => decodeAs(goType, autoscalerAs(names.apiVersion, object)).object
        : undefined,
    validate: validatorOf(names),
    warnings: warningsOf,
  };
}
