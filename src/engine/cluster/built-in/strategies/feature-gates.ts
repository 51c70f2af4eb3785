// Fields whose feature gate is off by default in 1.34 (kubernetes: pkg/features/kube_features.go). The server knows
// them, so it gives no warning, and then drops them (pkg/api/pod/util.go).
import type { JsonObject } from '../../api/object.ts';
import type { Defaults } from '../defaults/fill.ts';

function dropping(...fields: readonly string[]): (value: JsonObject) => void {
  return (value) => {
    for (const field of fields) delete value[field];
  };
}

export const GATED_FIELDS: Defaults = {
  PodSpec(spec: JsonObject & { volumes?: JsonObject[]; containers?: JsonObject[]; initContainers?: JsonObject[] }) {
    delete spec.hostnameOverride;
    // A volume of an image goes as a whole, with its mounts.
    const images = spec.volumes?.filter((volume) => volume.image).map(({ name }) => name) ?? [];
    if (images.length === 0) return;
    const without = (items: unknown): JsonObject[] | undefined =>
      (items as JsonObject[] | undefined)?.filter(({ name }) => !images.includes(name));
    spec.volumes = without(spec.volumes);
    for (const container of [...(spec.containers ?? []), ...(spec.initContainers ?? [])]) {
      container.volumeMounts = without(container.volumeMounts);
    }
  },
  Container(container: JsonObject & { lifecycle?: JsonObject }) {
    delete container.restartPolicyRules;
    if (Object.keys(container.lifecycle ?? {}).join() === 'stopSignal') delete container.lifecycle;
  },
  Lifecycle: dropping('stopSignal'),
  EnvVarSource: dropping('fileKeyRef'),
  VolumeProjection: dropping('clusterTrustBundle', 'podCertificate'),
  RollingUpdateStatefulSetStrategy: dropping('maxUnavailable'),
  HPAScalingRules: dropping('tolerance'),
};
