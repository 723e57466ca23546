import unittest

from backcheck.report import markup, wording


class Wording(unittest.TestCase):
    def test_a_share_never_rounds_to_none_or_to_all(self):
        cases = {None: "-", 0: "0%", 0.0001: "<0.1%", 0.0087: "0.9%", 0.0999: "10%", 0.999: ">99%"}
        self.assertEqual({share: wording.percent(share) for share in cases}, cases)

    def test_a_plain_string_is_only_ever_text(self):
        made = markup.tag("pre", markup.lines("<b>\n\x1b"), data_name='"><')
        self.assertEqual(made, '<pre data-name="&quot;&gt;&lt;">&lt;b&gt;\n\\x1b</pre>')
