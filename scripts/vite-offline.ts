import type { PluginOption } from 'vite';
import { VitePWA } from 'vite-plugin-pwa';
import { CONTENT_SECURITY_POLICY } from '../src/cli/content-security-policy.ts';

/** Makes the built site self-contained: it talks to no other origin, and after one visit needs no network. */
export function offline(): PluginOption {
  const policy: PluginOption = {
    name: 'content-security-policy',
    // Only for builds: the development server needs an inline script and a socket, which the policy forbids.
    apply: 'build',
    transformIndexHtml: () => [
      {
        tag: 'meta',
        attrs: { 'http-equiv': 'Content-Security-Policy', content: CONTENT_SECURITY_POLICY },
        injectTo: 'head-prepend',
      },
    ],
  };
  const serviceWorker = VitePWA({
    registerType: 'prompt',
    injectRegister: false,
    manifest: {
      name: 'Patchlab',
      short_name: 'Patchlab',
      theme_color: '#4f46e5',
      icons: [{ src: 'icon.svg', sizes: 'any', type: 'image/svg+xml' }],
    },
    workbox: {
      globPatterns: ['**/*.{html,js,css,svg,ttf,json}'],
      // Monaco is larger than Workbox's default limit.
      maximumFileSizeToCacheInBytes: 8 * 1024 * 1024,
      clientsClaim: true,
      navigateFallbackAllowlist: [/\/(index\.html)?(\?.*)?$/],
    },
  });
  return [policy, serviceWorker];
}
