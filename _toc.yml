format: jb-book
root: index
parts:
  - caption: Start here
    chapters:
      - file: primer
  - caption: I. Fan and Ke (2014)
    chapters:
      - file: fk-null
      - file: fk-model-size
      - file: fk-power
      - file: fk-nonconvex
      - file: fk-likelihood
      - file: fk-comments
      - file: fk-setting
  - caption: II. Liu and Yu (2017)
    chapters:
      - file: ly-designs
      - file: ly-mse
      - file: ly-coverage
      - file: ly-ranking
      - file: ly-compare
  - caption: III. Beyond the papers
    chapters:
      - file: fk-limit
      - file: fk-open
      - file: ly-open
      - file: ly-baselines
      - file: real-designs
      - file: decisions
      - file: which-method
      - file: your-data
  - caption: Reference
    chapters:
      - file: claims
      - file: assumptions
      - file: figure-index
      - file: rerunning
      - file: commands
      - file: api
      - file: contributing
      - file: speed
      - file: provenance
      - file: bibliography
