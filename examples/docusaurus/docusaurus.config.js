export default {
  title: 'Merges',
  url: 'https://example.com',
  baseUrl: '/docs/',
  trailingSlash: true,
  clientModules: ['./mergescope.js'],
  presets: [['classic', { docs: { routeBasePath: '/' }, blog: false }]],
  themeConfig: { navbar: { title: 'Merges' } },
};
