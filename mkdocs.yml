# Read by Zensical. `make docs` copies the README, the changelog and docs/ into docs_dir as they lie in the repository,
# so that the same links work in both places.
site_name: lingrade
docs_dir: build/manual
site_dir: build/site
use_directory_urls: false  # so that the pages also open as files

theme:
  font: false
  features: [navigation.sections, content.code.copy]

extra_css: [docs/site.css]

validation:
  invalid_links: true
  invalid_link_anchors: true

nav:
  - Start: README.md
  - Guides:
      - docs/student.md
      - docs/ta.md
      - docs/instructor.md
      - docs/contributing.md
  - Reference:
      - docs/commands.md
      - docs/settings.md
      - docs/nbgrader.md
      - docs/canvas.md
      - docs/collecting.md
      - docs/grading.md
      - docs/marking.md
      - docs/pending.md
      - docs/feedback.md
      - docs/explaining.md
      - docs/exporting.md
      - docs/template.md
      - docs/renaming.md
      - docs/terms.md
      - docs/exercises.md
      - docs/answers.md
      - docs/checking.md
      - docs/exams.md
      - docs/gradescope.md
      - docs/cluster.md
      - docs/security.md
      - docs/speed.md
      - docs/measurements.md
      - CHANGELOG.md
