site_name: Merges
site_url: !ENV [SITE_URL, 'https://example.com/docs/']
theme:
  name: material
  font: false
  features: [navigation.instant, navigation.footer, content.code.copy]
  palette:
    - scheme: default
      toggle: { icon: material/weather-night, name: Switch to dark mode }
    - scheme: slate
      toggle: { icon: material/weather-sunny, name: Switch to light mode }
markdown_extensions:
  - pymdownx.superfences
extra_javascript:
  - mergescope/classic.js
