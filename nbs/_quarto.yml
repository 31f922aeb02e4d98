project:
  type: website

format:
  html:
    theme: cosmo
    css: styles.css
    toc: true
    html-math-method: plain
    code-overflow: wrap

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
      - section: Reference
        contents:
          - reference/glossary.ipynb
          - reference/api.ipynb
          - reference/command_line.ipynb
          - { section: File formats, contents: "reference/formats/*" }
          - reference/model_card.ipynb
          - reference/speed.ipynb
          - reference/interpretations.ipynb
          - reference/instructors.ipynb
          - reference/contributing.ipynb
          - { section: Internals, contents: "reference/internals/*" }

metadata-files: [nbdev.yml]
