import { kustomizeMessage } from '../../kustomize/messages.ts';
import { toolMessage } from '../../messages.ts';
import { idOf } from '../../resource/identity.ts';
import { get, getIn, itemsOf } from '../../yaml/node.ts';
import type { Deployer } from '../deployer.ts';
import { deployedSource, sourceNodesOf } from './application.ts';
import { generateApplications } from './application-set/generate.ts';
import { ARGO_MESSAGES } from './failures.ts';
import { renderApplication } from './render.ts';

/** An ApplicationSet is a build that prints Applications, so each of those is one more step of `via`. */
export const ARGO_CD: Deployer = {
  name: 'argocd',
  apiGroup: 'argoproj.io',
  objectsIn: (resource) => (['Application', 'ApplicationSet'].includes(idOf(resource).kind) ? [resource] : []),
  sourcesOf(object) {
    const spec = get(object, 'spec');
    if (idOf(object).kind === 'Application') return sourceNodesOf(spec).map(deployedSource);
    const generators = itemsOf(get(spec, 'generators')).flatMap((generator) => get(generator, 'git') ?? []);
    const sources = [...generators, ...sourceNodesOf(getIn(spec, ['template', 'spec']))].map(deployedSource);
    return sources.filter(({ id }) => !id.includes('{{'));
  },
  render: (rendering) =>
    (idOf(rendering.object).kind === 'Application' ? renderApplication : generateApplications)(rendering),
  message: (stop) => (stop.failure.kind in ARGO_MESSAGES ? toolMessage(stop, ARGO_MESSAGES) : kustomizeMessage(stop)),
};
