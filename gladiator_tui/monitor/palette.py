"""The command palette's entries, with those of the tab in view first."""

from textual.command import DiscoveryHit, Hit, Hits, Provider


class PaletteCommands(Provider):
    """Textual's own provider would sort them by name."""

    async def discover(self) -> Hits:
        for title, about, run, _ in self.app.get_system_commands(self.screen):
            yield DiscoveryHit(title, run, help=about)

    async def search(self, query: str) -> Hits:
        matcher = self.matcher(query)
        for place, (title, about, run, _) in enumerate(self.app.get_system_commands(self.screen)):
            if (score := matcher.match(title)) > 0:
                yield Hit(score - place * 1e-6, matcher.highlight(title), run, help=about)
