project:
  type: website
  resources: [search.js]

lang: en-GB

format:
  html:
    theme: [cosmo, theme.scss]
    css: styles.css
    toc: true
    grid: { sidebar-width: 270px, body-width: 900px, margin-width: 190px, gutter-width: 1.2rem }
    html-math-method: mathml
    code-overflow: scroll
    include-after-body:
      text: <script src="/search.js"></script>

website:
  search: true
  page-navigation: true
  navbar:
    background: primary
    search: true
  sidebar:
    style: floating
    collapse-level: 1
    contents:
      - { text: Home, href: index.ipynb }
      - tour.ipynb
      - { section: "1. Introduction", contents: "01_introduction/*" }
      - { section: "2. The pipeline", contents: "02_pipeline/*" }
      - { section: "3. The baseline", contents: "03_baseline/*" }
      - { section: "4. Ranked constraints", contents: "04_constraints/*" }
      - { section: "5. Conflict resolution", contents: "05_conflicts/*" }
      - { section: "6. Evaluation", contents: "06_evaluation/*" }
      - { section: "7. Beyond the thesis", contents: "07_beyond/*" }
      - { section: Labs, contents: "labs/*" }
      - { section: Guides, contents: "guides/*" }
      - section: Reference
        contents:
          - reference/glossary.ipynb
          - reference/api.ipynb
          - reference/command_line.ipynb
          - reference/formats.ipynb
          - reference/model_card.ipynb
          - reference/neural_card.ipynb
          - reference/speed.ipynb
          - reference/interpretations.ipynb
          - reference/upgrading.ipynb
          - reference/instructors.ipynb
          - reference/contributing.ipynb
          - reference/notice.ipynb
      - section: Engine # a section for each package, from the lowest layer up
        contents:
          - engine/index.ipynb
          - { section: document, contents: "engine/document/*" }
          - { section: display, contents: "engine/display/*" }
          - { section: formats, contents: "engine/formats/*" }
          - { section: corpora, contents: "engine/corpora/*" }
          - { section: pipeline, contents: "engine/pipeline/*" }
          - { section: textbook, contents: "engine/textbook/*" }
          - { section: scorers, contents: "engine/scorers/*" }
          - { section: baseline, contents: "engine/baseline/*" }
          - { section: constraints, contents: "engine/constraints/*" }
          - { section: conflicts, contents: "engine/conflicts/*" }
          - { section: evaluation, contents: "engine/evaluation/*" }
          - { section: ng_cardie, contents: "engine/ng_cardie/*" }
          - { section: ranking, contents: "engine/ranking/*" }
          - { section: extensions, contents: "engine/extensions/*" }
          - { section: neural, contents: "engine/neural/*" }
          - { section: resolver, contents: "engine/resolver/*" }
          - { section: replication, contents: "engine/replication/*" }
          - { section: course, contents: "engine/course/*" }
          - { section: cli, contents: "engine/cli/*" }

metadata-files: [nbdev.yml]
