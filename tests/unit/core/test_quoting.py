import unittest
from itertools import product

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
            "All tests pass: 48 of 48",
            "--- PASS: TestParseV2Header (0.00s)",
            "FAILED tests/test_auth.py::test_token - KeyError: 'user'",
            "tests/test_password.py:12: AssertionError",
            "GIT_AUTHOR_NAME=me git commit -m 'auth: bypass=1'",
            "max_tokens=100 tokenizer=gpt primary_key=True",
            "sorted(rows, key=len)",
            "mysql -u root -p shop",
            "docker login --password-stdin",
            "mkdir -p out && pytest -p no:cacheprovider tests/login",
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
            "-----BEGIN RSA PRIVATE KEY-----\nProc-Type: 4,ENCRYPTED\n\n{}\n-----END",
            "-----BEGIN PGP PRIVATE KEY BLOCK-----\n\n{}\n-----END",
            "psql postgres://app:a/{}@db/x",
            "<password>{}</password>",
            "mysql -uroot -p{} shop",
            "docker login -u me -p {}",
            "sshpass -p '{}' ssh box",
            "curl -uadmin:{} localhost",
            "curl -H 'Cookie: theme=dark; sid={}'",
            "curl 'localhost/?key={}'",
            "connect 'Server=db;Pwd={};Port=1'",
            "aws configure set aws_secret_access_key {}",
            "{{ user: 'me', pass: '{}' }}",
            "PASSWORD=a,b&{} make",
            "password = 'cut before its end {}",
            'password = "a \\" {}"',
            "echo tokenghp_{}",
        ]:
            with self.subTest(text):
                self.assertNotIn(SECRET, code(text.format(SECRET)))
                self.assertIn("***", code(text.format(SECRET)))

    def test_a_secret_is_masked_before_the_line_is_cut(self):
        self.assertEqual(inert(f"https://shop:{SECRET}@db/and/more", 20), "https://shop:***@...")
        self.assertNotIn(SECRET, inert(f"https://shop:{SECRET * 500}@db"))

    def test_any_telling_name_with_any_separator_and_quotes(self):
        names = """password PGPASSWORD db.passwd DB_PASS dbPass GPG_PASSPHRASE MYSQL_PWD apiKey
            apikey X-Api-Key -PsigningKey SECRET_KEY_BASE aws_secret_access_key client_secret _auth
            _authToken GITHUB_TOKEN_2 credentials session_cookie"""
        separators = ("=", " = ", ":", ": ", " : ", " => ", " := ", "\t=\t", ": str = ")
        quotes = ("", "'", '"', '\\"', "`")
        table = product(names.split(), quotes, separators, quotes, (SECRET, "opensesame"))
        for name, around_name, separator, quote, secret in table:
            start = f"user=me, {around_name}{name}{around_name}{separator}"
            text = f"{start}{quote}{secret}{quote}, port=1"
            self.assertEqual(masked(text), f"{start}***, port=1")
            self.assertEqual(masked(masked(text)), masked(text))

    def test_text_cannot_command_a_ci_runner(self):
        self.assertEqual(inert("a ##[error]b ##vso[task.x]"), "a ## [error]b ##vso [task.x]")
