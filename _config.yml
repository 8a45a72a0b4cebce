title: LOESS, Bias and Variance
author: ""
logo: book/_static/logo.svg
only_build_toc_files: true
exclude_patterns: [".*", benchmarks, book/python, coursework, dist, docs, lib, node_modules, tests]

repository:
  url: ""  # Left empty, the address comes from the git remote "origin".
  branch: main

launch_buttons:
  notebook_interface: jupyterlab
  binderhub_url: https://mybinder.org
  jupyterhub_url: ""  # Your class's hub, if it has nbgitpuller.

execute:
  execute_notebooks: force
  timeout: 300
  stderr_output: warn

parse:
  myst_enable_extensions: [amsmath, colon_fence, deflist, dollarmath]

html:
  favicon: book/_static/logo.svg
  extra_footer: >-
    <p>Text under <a href="https://creativecommons.org/licenses/by/4.0/">CC BY 4.0</a>,
    code under the MIT licence. The data keep their own terms.</p>

sphinx:
  local_extensions:
    course_book: book/_ext
    coursework.practice: .
  recursive_update: true
  config:
    # Jupyter Book's own list, less Thebe and the others that add scripts we do not use.
    extensions:
      - myst_nb
      - jupyter_book
      - sphinx_book_theme
      - sphinx_comments
      - sphinx_copybutton
      - sphinx_external_toc
      - sphinx-mathjax-offline
      - sphinx.ext.autodoc
      - sphinx.ext.napoleon
      - course_book
      - coursework.practice
    project: LOESS, Bias and Variance
    language: en
    use_multitoc_numbering: false  # course_book numbers the chapters by their files' names.
    nitpicky: true
    myst_heading_anchors: 3
    myst_dmath_double_inline: true

    nb_execution_raise_on_error: true
    nb_merge_streams: true
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    # A published page has no kernel, so an explorer appears in its HTML form.
    nb_ipywidgets_js: {}
    nb_mime_priority_overrides: [["*", application/vnd.jupyter.widget-view+json, null]]

    templates_path: [book/_ext/course_book/templates]
    html_static_path: [book/_static]
    html_css_files: [book.css]
    html_js_files: [book.js]
    html_context: {default_mode: auto}
    html_domain_indices: false
    html_use_index: false
    html_theme_options:
      logo: {text: "LOESS, Bias and Variance", alt_text: ""}
      footer_content_items: [extra-footer.html]
      use_fullscreen_button: false
      navigation_with_keys: false  # The arrow keys belong to the sliders.
      pygments_light_style: github-light-high-contrast
      pygments_dark_style: github-dark-high-contrast
    copybutton_exclude: .linenos, .gp, .go

    default_role: literal
    autodoc_member_order: bysource
    autodoc_typehints: none
    napoleon_attr_annotations: false
    napoleon_use_ivar: true
    napoleon_use_param: false  # It would repeat a shared description for each name.
    napoleon_use_rtype: false
    toc_object_entries_show_parents: hide
    # Types in docstrings are words such as "array_like", or live in other projects' manuals.
    nitpick_ignore_regex: [["py:class", ".*"]]
