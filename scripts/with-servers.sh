#!/usr/bin/env bash
# Usage: with-servers.sh COMMAND...
# Runs a command beside a throw-away etcd and kube-apiserver that listen on free loopback ports. The command gets
# KUBECONFIG, and PATCHLAB_SERVER: the folder that holds the server's `url`, `token` and `certs/apiserver.crt`.
set -euo pipefail
kube-apiserver --version 2>/dev/null | grep -q 'v1\.34\.' && command -v etcd >/dev/null || {
  echo 'This needs kube-apiserver 1.34 and etcd on PATH. scripts/install-real-tools.sh installs them.' >&2
  exit 1
}

state=$(mktemp -d)
pids=()
trap 'kill -9 "${pids[@]}" 2>/dev/null || true; rm -rf "$state"' EXIT

# start NAME COMMAND...: runs a server until this script ends.
start() {
  "${@:2}" </dev/null >"$state/$1.log" 2>&1 &
  pids+=($!)
  disown
}

# await NAME COMMAND...: waits until the command succeeds, or shows the end of that server's log.
await() {
  local deadline=$((SECONDS + 180))
  until "${@:2}" >/dev/null 2>&1; do
    if ((SECONDS > deadline)) || ! kill -0 "${pids[-1]}" 2>/dev/null; then
      tail -n 5 "$state/$1.log" >&2
      exit 1
    fi
    sleep 0.5
  done
}

read -r etcd_port peer_port api_port token < <(node --input-type=module - "$state" <<'NODE'
import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
writeFileSync(`${process.argv[2]}/accounts.key`, privateKey.export({ type: 'sec1', format: 'pem' }));
const listeners = [0, 0, 0].map((anyPort) => createServer().listen(anyPort, '127.0.0.1').unref());
await Promise.all(listeners.map((listener) => once(listener, 'listening')));
console.log([...listeners.map((listener) => listener.address().port), randomUUID()].join(' '));
NODE
)

url=https://127.0.0.1:$api_port
printf %s "$url" >"$state/url"
printf %s "$token" >"$state/token"
echo "$token,admin,admin,system:masters" >"$state/users.csv"
export PATCHLAB_SERVER=$state KUBECONFIG=$state/kubeconfig KUBECACHEDIR=$state/cache
cat >"$KUBECONFIG" <<CONFIG
current-context: local
contexts: [{name: local, context: {cluster: local, user: admin, namespace: default}}]
clusters: [{name: local, cluster: {server: "$url", certificate-authority: "$state/certs/apiserver.crt"}}]
users: [{name: admin, user: {token: "$token"}}]
CONFIG

etcd_url=http://127.0.0.1:$etcd_port
start etcd etcd --data-dir "$state/etcd" --unsafe-no-fsync --listen-client-urls "$etcd_url" \
  --advertise-client-urls "$etcd_url" --listen-peer-urls "http://127.0.0.1:$peer_port"
# The ServiceAccount plugin would refuse every Pod, since no controller makes the account `default`.
start api kube-apiserver --etcd-servers "$etcd_url" --secure-port "$api_port" --cert-dir "$state/certs" \
  --bind-address 127.0.0.1 --advertise-address 127.0.0.1 --endpoint-reconciler-type none \
  --token-auth-file "$state/users.csv" --service-account-issuer local \
  --service-account-key-file "$state/accounts.key" --service-account-signing-key-file "$state/accounts.key" \
  --service-cluster-ip-range 10.96.0.0/16 --allow-privileged --disable-admission-plugins ServiceAccount
await api grep -q 'Serving securely' "$state/api.log"
await api kubectl get service kubernetes

"$@"
