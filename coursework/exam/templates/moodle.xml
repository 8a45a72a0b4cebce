<?xml version="1.0" encoding="UTF-8"?>{% import "parts.html" as parts %}
<quiz>{% for group in groups %}{% set name = "%02d %s" % (loop.index, group[0].source.path.stem) %}
<question type="category"><category><text>top/{{ title | replace("/", "-") }} ({{ ident }})/{{ name }}</text></category></question>
{% for item in group %}{% set q = item.q %}<question type="{{ 'numerical' if not q.choices else 'essay' if item.written else 'multichoice' }}">
  <name><text>{{ name }} {{ loop.index }}</text></name><defaultgrade>{{ item.points }}</defaultgrade>
  <questiontext format="html"><text>{{ parts.online(item, "@@PLUGINFILE@@/figure.png") | forceescape }}</text>{% if item.png %}<file name="figure.png" path="/" encoding="base64">{{ item.png | base64 }}</file>{% endif %}</questiontext>
  <generalfeedback format="html"><text>{{ parts.solution(item) | forceescape }}</text></generalfeedback>
  {% if not q.choices %}{% for slip, value in [("", q.answer)] + q.slips.items() | list %}<answer fraction="{{ 100 if loop.first else 0 }}"><text>{{ "%.10g" % value }}</text><tolerance>{{ "%.10g" % (TOLERANCE * q.answer | abs) }}</tolerance><feedback format="html"><text>{{ "This answer %s." % slip | inline if slip }}</text></feedback></answer>{% endfor %}
  {% elif item.written %}<responseformat>editor</responseformat><graderinfo format="html"><text>{{ parts.solution(item) | forceescape }}</text></graderinfo>
  {% else %}<single>true</single><shuffleanswers>false</shuffleanswers>{% for choice in q.choices %}<answer fraction="{{ 100 if choice == q.answer else 0 }}" format="html"><text>{{ choice | inline }}</text></answer>{% endfor %}{% endif %}
</question>{% endfor %}{% endfor %}
</quiz>
