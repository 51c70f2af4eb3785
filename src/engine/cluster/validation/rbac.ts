// kubernetes: pkg/apis/rbac/validation/validation.go.
import type { ClusterRole, RoleBinding, Subject } from 'kubernetes-types/rbac/v1.d.ts';
import type { Field } from './field.ts';
import { checkSelector } from './metadata.ts';
import { dnsSubdomain, pathSegment } from './syntax.ts';

const GROUP = 'rbac.authorization.k8s.io';

/** For a Role or a ClusterRole. */
export function checkRole(role: Field<ClusterRole>): void {
  for (const rule of role.at('rules').items()) {
    rule.at('verbs').mustBeSet('verbs must contain at least one value');
    const urls = rule.at('nonResourceURLs');
    const { apiGroups, resources, resourceNames } = rule.value;
    if (!urls.isSet) {
      rule.at('apiGroups').mustBeSet('resource rules must supply at least one api group');
      rule.at('resources').mustBeSet('resource rules must supply at least one resource');
      continue;
    }
    if (role.value.metadata?.namespace) urls.invalid('namespaced rules cannot apply to non-resource URLs');
    if (apiGroups || resources || resourceNames)
      urls.invalid('rules cannot apply to both regular resources and non-resource URLs');
  }
  role.at('aggregationRule').ifSet((rule) => {
    const selectors = rule.at('clusterRoleSelectors');
    selectors.mustBeSet('at least one clusterRoleSelector required if aggregationRule is non-nil');
    for (const selector of selectors.items())
      if (!checkSelector(selector)) selector.showing(null).invalid('invalid label selector.');
  });
}

/** For a RoleBinding or a ClusterRoleBinding. */
export function checkBinding(binding: Field<RoleBinding>, old: RoleBinding | undefined): void {
  const role = binding.at('roleRef');
  const isNamespaced = Boolean(binding.value.metadata?.namespace);
  role.at('apiGroup').mustBeOneOf(GROUP);
  role.at('kind').mustBeOneOf(...(isNamespaced ? ['Role', 'ClusterRole'] : ['ClusterRole']));
  role.at('name').mustBeSetAndMatch(pathSegment);
  for (const subject of binding.at('subjects').items()) checkSubject(subject, isNamespaced);
  if (old) role.mustEqual(old.roleRef, 'cannot change roleRef');
}

function checkSubject(subject: Field<Subject>, isNamespaced: boolean): void {
  const { kind } = subject.value;
  subject.at('name').mustBeSet();
  if (kind === 'ServiceAccount') {
    subject.at('name').ifSet((name) => name.mustMatch(dnsSubdomain));
    subject.at('apiGroup').mustBeOneOf('');
    if (!isNamespaced) subject.at('namespace').mustBeSet();
  } else if (kind === 'User' || kind === 'Group') subject.at('apiGroup').mustBeOneOf(GROUP);
  else subject.at('kind').mustBeOneOf('ServiceAccount', 'User', 'Group');
}
