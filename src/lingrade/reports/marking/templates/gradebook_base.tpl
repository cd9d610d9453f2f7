{#- Takes the place of nbgrader's, which links to the pages that run its own steps. -#}
{%- extends 'base.tpl' -%}

{%- block title -%}Manual Grading{%- endblock -%}

{%- block sidebar -%}
<li role="presentation" class="active"><a href="/formgrader/gradebook">All assignments</a></li>
{%- endblock -%}

{%- block script -%}
<link rel="stylesheet" href="/lingrade/lists.css">
<p class="caveat">
  These sums leave out unmarked answers, overrides and late penalties. <code>lingrade export</code> gives the grades.
</p>
{%- endblock -%}
