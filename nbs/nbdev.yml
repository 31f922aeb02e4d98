project:
  output-dir: _docs

website:
  title: "rankedcoref"
  site-url: "/"
  description: "Explainable coreference resolution: a course, a replication and a fast offline library"
  repo-branch: main
  repo-url: ""

format-links:
  - html
  - format: commonmark
    text: Markdown
