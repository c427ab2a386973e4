"""Numbers, periods, words and the glossary: the language that reports and questions share."""
