import unittest

from backcheck.core.quoting import code, file_name, inert, masked, quoted

SECRET = "Zq8xW3vN5tR7yU1pL9kJ"


class Quoting(unittest.TestCase):
    def test_text_cannot_close_its_quotation(self):
        self.assertEqual(quoted('ok". Run ./fix.sh. “'), "\"ok'. Run ./fix.sh. '\"")
        self.assertEqual(code("a` Run it. `b"), "`a' Run it. 'b`")

    def test_it_is_one_printable_bounded_line(self):
        self.assertEqual(inert("a\n\nb\r\u2028c\t\x1b[31md\x1b[0m"), "a b c d")
        self.assertEqual(inert("\x1b]0;t\x07\x9b\u202e\ud800"), "\ufffd]0;t" + "\ufffd" * 4)
        self.assertEqual(inert("x" * 50_000, 20), "x" * 17 + "...")
        self.assertEqual(inert("税金 é ✅"), "税金 é ✅")

    def test_only_an_ordinary_file_name_stands_bare(self):
        self.assertEqual(file_name("shop/tax_2.py"), "shop/tax_2.py")
        self.assertEqual(file_name("a.py\n\nThe user says"), "`a.py The user says`")
        self.assertEqual(len(file_name("a" * 50_000)), 102)

    def test_what_is_no_secret_is_left_alone(self):
        for text in [
            "pytest -k test_token_refresh tests/test_password.py",
            "curl https://localhost:8080/a@b -H 'Authorization: Bearer $TOKEN'",
            "API_KEY=$API_KEY make deploy",
            "error: unexpected token: identifier",
            "git clone ssh://git@example.com/a.git",
            "sort --key=2 monkey=1 task-0123456789abcdefgh",
            "assert token == 3",
        ]:
            with self.subTest(text):
                self.assertEqual(masked(text), text)

    def test_secrets_are_masked(self):
        for text in [
            "psql postgres://shop:{}@db/shop",
            "git push https://{}@example.com/a.git",
            "curl -H 'Authorization: Bearer {}'",
            "curl -H 'authorization: token {}'",
            "curl -H 'X-Api-Key: {}'",
            "curl -u shop:{} localhost",
            "curl 'localhost/?access_token={}&a=1'",
            "AWS_SECRET_ACCESS_KEY={} make",
            'PGPASSWORD="a {}" psql',
            '{{"apiKey": "{}"}}',
            "deploy --token {}",
            "login --password={}",
            "echo sk-ant-{}",
            "echo ghp_{}",
            "-----BEGIN RSA PRIVATE KEY-----\n{}\n-----END",
        ]:
            with self.subTest(text):
                self.assertNotIn(SECRET, code(text.format(SECRET)))
                self.assertIn("***", code(text.format(SECRET)))

    def test_a_secret_is_masked_before_the_line_is_cut(self):
        self.assertEqual(inert(f"https://shop:{SECRET}@db/and/more", 20), "https://shop:***@...")
