/** A Pod around its spec, which is written from column 0. */
export function pod(name: string, spec: string): string {
  return `apiVersion: v1
kind: Pod
metadata:
  name: ${name}
spec:
${spec.replace(/^(?=.)/gm, '  ')}`;
}

/** A Deployment around its pod spec. A cluster lets few fields of a Pod change, so lessons that run on one use this. */
export function deployment(name: string, podSpec: string): string {
  return `apiVersion: apps/v1
kind: Deployment
metadata:
  name: ${name}
spec:
  selector:
    matchLabels: {app: ${name}}
  template:
    metadata:
      labels: {app: ${name}}
    spec:
${podSpec.replace(/^(?=.)/gm, '      ')}`;
}
