<?xml version="1.0" encoding="UTF-8"?>{% import "parts.html" as parts %}
{% macro field(label, entry) %}<qtimetadatafield><fieldlabel>{{ label }}</fieldlabel><fieldentry>{{ entry }}</fieldentry></qtimetadatafield>{% endmacro %}
{% macro html(text) %}<material><mattext texttype="text/html">{{ text | forceescape }}</mattext></material>{% endmacro %}
<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2"><assessment ident="{{ ident }}" title="{{ title }}">
<qtimetadata>{{ field("cc_maxattempts", 1) }}</qtimetadata><section ident="root_section">
{% for group in groups %}{% set section = "%s_%d" % (ident, loop.index) %}<section ident="{{ section }}" title="{{ group[0].source.path.stem }}">
<selection_ordering><selection><selection_number>1</selection_number><selection_extension><points_per_item>{{ group[0].points }}</points_per_item></selection_extension></selection></selection_ordering>
{% for item in group %}{% set q, id = item.q, "%s_%d" % (section, loop.index) %}<item ident="{{ id }}" title="Question">
  <itemmetadata><qtimetadata>{{ field("question_type", ("numerical" if not q.choices else "essay" if item.written else "multiple_choice") ~ "_question") }}{{ field("points_possible", item.points) }}</qtimetadata></itemmetadata>
  <presentation>{{ html(parts.online(item, "%24IMS-CC-FILEBASE%24/images/" ~ id ~ ".png")) }}
  {% if item.written %}<response_str ident="response1" rcardinality="Single"><render_fib fibtype="{{ 'String' if q.choices else 'Decimal' }}"><response_label ident="answer1"/></render_fib></response_str>
  {% else %}<response_lid ident="response1" rcardinality="Single"><render_choice>{% for choice in q.choices %}<response_label ident="{{ id }}_{{ loop.index0 }}">{{ html(choice | inline) }}</response_label>{% endfor %}</render_choice></response_lid>{% endif %}</presentation>
  <resprocessing><outcomes><decvar maxvalue="100" minvalue="0" varname="SCORE" vartype="Decimal"/></outcomes>
  <respcondition continue="Yes"><conditionvar><other/></conditionvar><displayfeedback feedbacktype="Response" linkrefid="general_fb"/></respcondition>
  {#- Canvas gives full marks to every number that is listed, so the slips stay out. #}
  {% if not (item.written and q.choices) %}<respcondition continue="No"><conditionvar>
  {% if q.choices %}<varequal respident="response1">{{ id }}_{{ q.choices.index(q.answer) }}</varequal>
  {% else %}{% set margin = TOLERANCE * q.answer | abs %}<or><varequal respident="response1">{{ "%.10g" % q.answer }}</varequal><and><vargte respident="response1">{{ "%.10g" % (q.answer - margin) }}</vargte><varlte respident="response1">{{ "%.10g" % (q.answer + margin) }}</varlte></and></or>{% endif %}
  </conditionvar><setvar action="Set" varname="SCORE">100</setvar></respcondition>{% endif %}</resprocessing>
  <itemfeedback ident="general_fb"><flow_mat>{{ html(parts.solution(item)) }}</flow_mat></itemfeedback>
</item>{% endfor %}</section>{% endfor %}
</section></assessment></questestinterop>
