import { API, LIVE_API, onCluster, RECREATE } from '../src/workspace/testing/cluster.ts';
import { reveals } from '../src/workspace/testing/leaks.ts';
import { expect, type Lab, test } from './support/index.ts';
import { dialogOf, linkOf } from './support/transfer.ts';

const lineOf = (lab: Lab, text: string) => lab.output.locator('.diff-row', { hasText: text });
const stepOf = (lab: Lab, name: string) =>
  lab.output.getByRole('listbox', { name: 'Steps' }).getByRole('option', { name });

async function openStarter(lab: Lab) {
  await lab.open();
  await lab.button('Cluster').click();
  await expect(lab.region('Command')).toContainText('deployment.apps/api configured');
}

test('the starter shows what apply sent and stored, and a line leads to its commands and its owner', async ({
  lab,
}) => {
  await openStarter(lab);
  await expect(lab.region('Sent')).toContainText('replicas: null');
  await expect(lab.region('Resources').getByRole('tab', { selected: true })).toHaveText('v2.yaml');
  await expect(lineOf(lab, 'shop/api:1.5.0')).toBeInViewport();
  await expect(lineOf(lab, 'shop/api:1.5.0').locator('.origin')).toHaveAttribute('data-origin', 'v2.yaml:14');
  await expect(lineOf(lab, 'replicas: 1').locator('.origin')).toHaveAttribute('data-origin', 'default');
  await expect(lineOf(lab, 'replicas: 1').locator('ins')).toHaveCSS('font-style', 'italic');

  await expect(lineOf(lab, 'generation')).toHaveCount(0);
  await lab.choose(/^Diff against/, 'Show bookkeeping');
  await expect(lineOf(lab, 'generation: 2')).toBeVisible();

  await lineOf(lab, 'name: DEBUG').click();
  const history = lab.region('Field history');
  await expect(history).toContainText('Owned by kubectl-set (Update)');
  await lab.expectAccessible();
  await history.getByRole('button', { name: '2 set env' }).click();
  await expect(lab.region('Command')).toContainText('deployment.apps/api env updated');
  await expect(lab.output.locator('ins', { hasText: 'name: DEBUG' })).toBeVisible();
  expect(await lab.stdout()).toMatch(/uid: [\s\S]*replicas: 3/);
});

test('the output follows the command that is typed, and a reload keeps it', async ({ lab, page }) => {
  await openStarter(lab);
  await lab.type('Commands', 'kubectl scale deploy/api --replicas=4');
  await expect(lab.output.locator('ins')).toHaveText(['  replicas: 4']);
  await page.keyboard.press('ControlOrMeta+Home');
  await expect(lab.region('Command')).toContainText('deployment.apps/api created');
  await page.reload();
  await expect(stepOf(lab, '4 scale')).toHaveAttribute('aria-selected', 'true');
});

test('a refused command has its stderr and exit, leaves no trace in a history, and is fixed', async ({ lab }) => {
  const script = `kubectl apply -f api.yaml\nkubectl patch deploy api -p '${RECREATE}'\nkubectl label deploy api a=b\n`;
  await lab.open(onCluster(script, { 'api.yaml': API }));
  await expect(lab.region('Command')).toContainText(/exit 1.*stderr.*rollingUpdate: Forbidden/);
  await expect(lab.output).toContainText('1 of 3 commands failed');
  await lineOf(lab, 'type: RollingUpdate').click();
  await expect(lab.region('Field history').getByRole('listitem')).toHaveText([/1 apply, set by the server/]);
  await lab.expectAccessible();
  await lab.problems.getByRole('button', { name: /^Fix/ }).first().click();
  await stepOf(lab, '2 patch').click();
  await expect(lab.region('Command')).toContainText('exit 0');
  await expect(lab.output.locator('ins', { hasText: 'type: Recreate' })).toBeVisible();
});

test('a manifest completes its fields, and a problem shrinks', async ({ lab, page }) => {
  const script = `kubectl apply -f api.yaml\nkubectl label deploy api a=b\nkubectl patch deploy api -p '${RECREATE}'\n`;
  await lab.open(onCluster(script, { 'api.yaml': API }));
  await lab.type('Resources', '        workingD');
  await expect(page.locator('.suggest-widget')).toContainText('workingDir');
  await page.keyboard.press('Escape');
  await lab.setText('Resources', API);
  await expect(lab.output).toContainText('1 of 3 commands failed');
  await expect(lab.problems).toContainText('rollingUpdate');
  await lab.choose('Export', 'Shrink');
  await lab.button('Shrink').click();
  await lab.button('Open it').click();
  await expect(lab.output).toContainText('1 of 2 commands failed');
});

test('it says what it did not check', async ({ lab }) => {
  const state = 'apiVersion: example.com/v1\nkind: Oven\nmetadata:\n  name: deck\n';
  await lab.open(onCluster('kubectl label oven deck a=b\n', { 'cluster-state.yaml': state }));
  await expect(lab.output).toContainText(/Patchlab did not check .*Oven, so a real cluster may refuse this/);
});

test('a file is added, applied and renamed', async ({ lab }) => {
  await openStarter(lab);
  await lab.button('Add a resource file').click();
  await dialogOf(lab).getByRole('button', { name: 'Add' }).click();
  await lab.button('Apply it').click();
  await lab.setText('Resources', 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: flags\n');
  await expect(lab.region('Command')).toContainText('configmap/flags created');
  await lab.choose('Actions for resource.yaml', 'Rename or move');
  await dialogOf(lab).getByRole('textbox', { name: 'Path' }).fill('my config/flags.yaml');
  await dialogOf(lab).getByRole('button', { name: 'Rename' }).click();
  await expect(lab.region('Command')).toContainText(/-f 'my config\/flags.yaml'exit 0/);
  await expect(lab.region('Files')).toContainText('my config');
});

test('a transcript opens here, and its link has no Secret value', async ({ lab, page, newLab }) => {
  await lab.open();
  await lab.button('Open').click();
  await dialogOf(lab)
    .getByRole('textbox')
    .fill(`$ kubectl get deploy api -n shop -o yaml --show-managed-fields\n${LIVE_API}$ kubectl create secret generic db --from-literal=a=tr0ub4dor
secret/db created\n$ kubectl apply -n shop --server-side -f - <<EOF\n${API.replace('spec:\n', 'spec:\n  replicas: 2\n')}EOF\n`);
  await dialogOf(lab)
    .getByRole('button', { name: /^Open the commands in Cluster mode/ })
    .click();
  await expect(lab.region('Command')).toContainText('conflict with "autoscaler"');
  await page.getByRole('button', { name: 'Share' }).click();
  const link = await linkOf(lab);
  expect(reveals(link, 'tr0ub4dor')).toBe(false);
  const other = await newLab();
  await other.page.goto(link);
  await expect(other.region('Command')).toContainText('conflict with "autoscaler"');
});

test('kubectl patch answers as a cluster for new work, and a released link stays local', async ({ lab }) => {
  await lab.open();
  await lab.button('kubectl patch').click();
  await lab.setText('Patches', RECREATE);
  await expect(lab.problems).toContainText('rollingUpdate: Forbidden');
  await expect(lab.region('Command').locator('pre')).toContainText('kubectl patch -f');
  await lab.button('--local').click();
  await expect(lab.output.locator('ins', { hasText: 'type: Recreate' })).toBeVisible();
  await expect(lab.region('Command').locator('pre')).toContainText('kubectl patch --local -f');
  await lab.button('on a cluster').click();
  await expect(lab.problems).toContainText('rollingUpdate: Forbidden');
  await lab.expectAccessible();

  await lab.open({ mode: 'kubectl', files: { 'resource.yaml': API, 'patch.yaml': RECREATE } });
  await expect(lab.button('--local')).toHaveAttribute('aria-pressed', 'true');
  await expect(lab.output).toContainText('1 changed');
});

test('it fits a phone', async ({ lab, page }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await openStarter(lab);
  await expect(lab.button('kubectl patch')).toBeInViewport({ ratio: 1 });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  await lab.region('Command').getByRole('button', { name: 'commands.sh:5' }).click();
  await expect(lab.region('Commands')).toBeVisible();
  await lab.expectAccessible();
});
