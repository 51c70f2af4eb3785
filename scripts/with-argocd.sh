#!/usr/bin/env bash
# Runs a command beside a throw-away Argo CD, whose API is at http://127.0.0.1:8080. Everything runs in a network
# namespace that has only loopback, so no cluster or repository of yours can be reached. It needs root and ip, what
# with-servers.sh needs, and from conda-forge argocd-cli=3.4.3 and redis-server.
set -euo pipefail
if [ -z "${PATCHLAB_ISOLATED:-}" ]; then
  PATCHLAB_ISOLATED=1 exec unshare --net sh -c 'ip link set lo up && exec "$@"' - "$(dirname "$0")/with-servers.sh" "$0" "$@"
fi

work=$(mktemp -d)
trap 'kill -9 $(jobs -p) 2>/dev/null; wait 2>/dev/null; rm -rf "$work"' EXIT

serve() { "$@" >>"$work/log" 2>&1 & }
retry() {
  local deadline=$((SECONDS + 180))
  until "$@" >/dev/null 2>&1; do
    if ((SECONDS > deadline)); then tail -n 20 "$work/log" >&2; exit 1; fi
    sleep 1
  done
}

serve redis-server --bind 127.0.0.1 --dir "$work"

for kind in Application ApplicationSet AppProject; do
  echo "---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: ${kind,,}s.argoproj.io}
spec:
  group: argoproj.io
  scope: Namespaced
  names: {kind: $kind, plural: ${kind,,}s}
  versions:
  - name: v1alpha1
    served: true
    storage: true
    schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}"
done >"$work/setup.yaml"
cat >>"$work/setup.yaml" <<'SETUP'
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cm, labels: {app.kubernetes.io/part-of: argocd}}}
---
{apiVersion: v1, kind: Secret, metadata: {name: argocd-secret}, stringData: {server.secretkey: throw-away}}
---
apiVersion: argoproj.io/v1alpha1
kind: AppProject
metadata: {name: default}
spec: {sourceRepos: ['*'], destinations: [{server: '*', namespace: '*'}]}
SETUP
retry kubectl apply -f "$work/setup.yaml"

component() {
  serve env HOME="$work" TMPDIR="$work" ARGOCD_PLUGINSOCKFILEPATH="$work" ARGOCD_GPG_ENABLED=false \
    ARGOCD_FAKE_IN_CLUSTER=true ARGOCD_BINARY_NAME="$1" \
    argocd --address=127.0.0.1 --metrics-address=127.0.0.1 --redis=127.0.0.1:6379 "${@:2}"
}
component argocd-repo-server --disable-tls
component argocd-server --insecure --disable-auth --repo-server=127.0.0.1:8081 --repo-server-plaintext
retry curl --fail http://127.0.0.1:8080/healthz

"$@"
