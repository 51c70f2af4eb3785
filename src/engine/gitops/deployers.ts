import { ARGO_CD } from './argocd/deployer.ts';
import type { Deployer } from './deployer.ts';
import { FLUX } from './flux/deployer.ts';
import { HELM_RELEASE } from './helm-release/deployer.ts';

export const DEPLOYERS: readonly Deployer[] = [FLUX, ARGO_CD, HELM_RELEASE];
