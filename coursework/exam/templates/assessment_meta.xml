<?xml version="1.0" encoding="UTF-8"?>
<quiz identifier="{{ ident }}" xmlns="http://canvas.instructure.com/xsd/cccv1p0">
<title>{{ title }}</title><quiz_type>assignment</quiz_type><time_limit>{{ minutes }}</time_limit><allowed_attempts>1</allowed_attempts>
<hide_results>always</hide_results><show_correct_answers>false</show_correct_answers><available>false</available>
</quiz>
