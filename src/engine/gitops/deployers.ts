import { ARGO_CD } from './argocd/deployer.ts';
import type { Deployer } from './deployer.ts';
import { FLUX } from './flux/deployer.ts';

export const DEPLOYERS: readonly Deployer[] = [FLUX, ARGO_CD];
