# Jupyter Book's settings. Build with `make book` or `lassobook build`, which execute and stage
# the pages first.
title: Inference with the lasso, rerun
author: The lassobook contributors
copyright: "2027"
only_build_toc_files: true
exclude_patterns: [_extra, _*.md]
execute:
  execute_notebooks: "off"
parse:
  myst_enable_extensions: [colon_fence, dollarmath, deflist]
bibtex_bibfiles: [references.bib]
html:
  extra_footer: An independent replication. Text and figures CC BY 4.0; code MIT.
latex:
  latex_engine: xelatex
  use_jupyterbook_latex: false
  latex_documents:
    targetname: lassobook.tex
sphinx:
  extra_extensions:
    - sphinx-mathjax-offline
    - sphinx.ext.autodoc
    - sphinx.ext.napoleon
    - lassobook.site.equations
    - lassobook.site.search
    - lassobook.site.sphinx_extension
  recursive_update: true
  config:
    language: en
    nb_merge_streams: true
    myst_heading_anchors: 2
    numfig: false  # figures go by their permanent ids
    html_extra_path: [_extra]
    html_copy_source: false
    html_context:
      default_mode: auto
    html_favicon: _static/icon.svg
    html_theme_options:
      navbar_persistent: []
      use_download_button: false
      use_fullscreen_button: false
    mathjax3_config:  # without textmacros, \text{99\%} shows its backslash
      loader: {load: ["[tex]/textmacros"]}
      tex: {packages: {"[+]": [textmacros]}}
    bibtex_reference_style: author_year
    bibtex_default_style: plain
    autodoc_typehints: none
    autodoc_member_order: bysource
    napoleon_use_param: false
    napoleon_use_rtype: false
    napoleon_custom_sections: [[Attributes, params_style]]
    latex_use_xindy: false
    latex_elements:
      papersize: a4paper
      extraclassoptions: openany,oneside
      printindex: ""
      figure_align: H
      preamble: \usepackage[labelformat=empty]{caption}
      tableofcontents: \renewcommand{\contentsname}{Contents}\sphinxtableofcontents
