import type { Command } from '../call.ts';
import { APPLY } from './apply.ts';
import { CREATE } from './create.ts';
import { CREATE_CONFIGMAP, CREATE_DEPLOYMENT, CREATE_NAMESPACE, CREATE_SECRET } from './create-named.ts';
import { DELETE } from './delete.ts';
import { GET } from './get.ts';
import { ANNOTATE, LABEL } from './label.ts';
import { PATCH } from './patch.ts';
import { ROLLOUT_RESTART, SET_ENV, SET_IMAGE } from './pod-template.ts';
import { REPLACE } from './replace.ts';
import { SCALE } from './scale.ts';

/** By the words that name each. docs/cluster.md lists them. */
export const COMMANDS: ReadonlyMap<string, Command> = new Map(
  Object.entries({
    annotate: ANNOTATE,
    apply: APPLY,
    create: CREATE,
    'create cm': CREATE_CONFIGMAP,
    'create configmap': CREATE_CONFIGMAP,
    'create deploy': CREATE_DEPLOYMENT,
    'create deployment': CREATE_DEPLOYMENT,
    'create namespace': CREATE_NAMESPACE,
    'create ns': CREATE_NAMESPACE,
    'create secret generic': CREATE_SECRET,
    delete: DELETE,
    get: GET,
    label: LABEL,
    patch: PATCH,
    replace: REPLACE,
    'rollout restart': ROLLOUT_RESTART,
    scale: SCALE,
    'set env': SET_ENV,
    'set image': SET_IMAGE,
  }),
);
