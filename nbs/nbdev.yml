project:
  output-dir: _docs

website:
  title: "rankedcoref"
  description: "Explainable coreference resolution: a course, a replication and a fast offline library"
