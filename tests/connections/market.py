"""Stand-ins for everything that the market watch template reaches."""

import json
from contextlib import ExitStack

from tests.agents.model_server import MODEL, ModelServer, Say
from tests.harness import MockServer, Reply
from tests.harness.mail_server import MailServer

PAGE = """<!doctype html><meta charset="utf-8"><title>경쟁사</title><ul id="news"></ul>
<script>news.innerHTML = '<li><a href="/press/1">신제품 출시</a><li><a href="2">공지: 가격 인상</a>'</script>"""


class Market(ExitStack):
    """`filings` and `news` hold the titles that the sources list, by a company's code and name."""

    def __init__(self):
        super().__init__()
        self.filings = {"000010": ["사업보고서", "주요사항보고서", "합병 결정"]}
        self.news = {"가람전자": ["R&D 확대"], "마루식품": ["R&D 확대", "<!channel> 리콜"]}
        self.notices = ["입찰 공고", "수출 규제", "관세 인하"]
        self.filing_api, self.feeds, self.web = [self.enter_context(MockServer()) for _ in range(3)]
        self.notice_api = self.web.on("/notices", self._notices)
        self.mail, self.model = self.enter_context(MailServer()), self.enter_context(ModelServer())
        self.model.respond = self._rate
        self.page = self.web.on("/press/", Reply(PAGE, headers={"Content-Type": "text/html"}))
        self.connections = [
            {
                "name": "Filings API",
                "kind": "http",
                "base_url": self.filing_api.on("/list", self._list),
                "api_key": "filings-key",
            },
            {"name": "News feed", "kind": "http", "base_url": self.feeds.on("/rss", self._feed), "auth": "none"},
            {"name": "Team chat", "kind": "chat_webhook", "url": self.web.on("/hook", "ok")},
            {"name": "Mail", **self.mail.connection},
            self.model.connection(default_model=MODEL),
        ]

    @property
    def posts(self):
        return [request.json["text"] for request in self.web.seen("/hook")]

    def _list(self, request):
        start = 2 * (int(request.query.get("page", 1)) - 1)
        titles = list(enumerate(self.filings.get(request.query.get("code"), [])))[start : start + 2]
        listed = [
            {"company": "가람전자", "title": title, "url": f"https://filings.example.com/{n}"} for n, title in titles
        ]
        return {"list": listed}

    def _notices(self, request):
        """As Korea's public data portal pages its XML."""
        start = 2 * (int(request.query.get("pageNo", 1)) - 1)
        items = "".join(
            f"<item><subject>{title}</subject><url>https://notices.example.com/{n}</url></item>"
            for n, title in list(enumerate(self.notices))[start : start + 2]
        )
        body = f"<body><items>{items}</items><totalCount>{len(self.notices)}</totalCount></body>"
        return Reply(f"<response>{body}</response>", headers={"Content-Type": "text/xml; charset=utf-8"})

    def _feed(self, request):
        items = "".join(
            f"<item><title>{title.replace('&', '&amp;').replace('<', '&lt;')}</title>"
            f"<link>https://news.example.com/{title.encode().hex()[:8]}</link></item>"
            for title in self.news.get(request.query.get("q"), [])
        )
        feed = f'<?xml version="1.0" encoding="EUC-KR"?><rss version="2.0"><channel>{items}</channel></rss>'
        return Reply(feed.encode("cp949"), headers={"Content-Type": "application/rss+xml"})

    def _rate(self, asked):
        title = json.loads(asked.prompt)["title"]
        return Say({"summary": f"{title} 요약", "importance": 5 if "합병" in title else 2})
