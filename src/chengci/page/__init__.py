"""The report: one self-contained page. Its markup, style, script and wording are the files beside this one."""
