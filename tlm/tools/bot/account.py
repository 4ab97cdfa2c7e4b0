"""A bot's account: its password, and registering or logging in with it."""

import os
import re
import secrets
from pathlib import Path
from urllib.parse import quote

from tlm.client.connection import Address
from tlm.dictionary.usernames import name_key
from tlm.messages import Fields
from tlm.tools import output
from tlm.tools.bot.link import Link, require
from tlm.tools.console import Failure, say

PASSWORD_VARIABLE = "TLM_BOT_PASSWORD"


class Account:
    """Signs a connection in as a declared bot, and makes the account if there is none."""

    def __init__(self, address: Address, name: str, given_password: str) -> None:
        self.name = name
        self._address, self._given = address, given_password
        # Set only if this run took the name. It lets an interrupted registration finish.
        self._token = ""

    async def sign_in(self, link: Link) -> None:
        profile = await self._look_up(link)
        if profile.get("error") == "no_such_player":
            await self._register(link, f"NAME {self.name}")
        elif require(profile).get("bot"):
            await self._log_in(link)
            return
        elif self._token and not profile["registered"]:
            await self._register(link, f"RESUME {self._token}")
        elif profile["registered"] and (self._token or self._saved_password()):
            # An earlier attempt stopped just after REGISTER. This is not a person's account,
            # because only this tool saves passwords here.
            await self._log_in(link, self._given if self._token else self._saved_password())
        else:  # Do not even try LOGIN, which would sign the person out.
            raise Failure(
                f"{profile['name']} is a person's name on this server. Choose another --name,"
                " or LOGIN and DECLARE BOT yourself to make it a bot's account permanently."
            )
        require(await link.send("DECLARE BOT"))

    async def _look_up(self, link: Link) -> Fields:
        profile = await link.send(f"PROFILE {self.name}")
        if profile.get("error") == "password_required":
            if not self._address.password:
                raise Failure("This server has a password. Put it in TLM_PASSWORD.")
            reply = await link.send(f"PASSWORD {self._address.password}")
            if reply.get("error") == "bad_password":
                raise Failure("TLM_PASSWORD is not this server's password.")
            require(reply)
            profile = await link.send(f"PROFILE {self.name}")
        return profile

    async def _register(self, link: Link, take_name: str) -> None:
        # Save the password first, so that a crash cannot leave an account that nobody can enter.
        password = self._given or self._saved_password() or self._save_new_password()
        # Both are sent at once, so that stopping between them cannot leave the name taken.
        named, registered = link.send(take_name), link.send(f"REGISTER {password}")
        self._token = require(await named).get("token", self._token)
        if (reply := await registered).get("error") == "weak_password":
            await link.send("QUIT")  # This frees the name.
            raise Failure(f"{PASSWORD_VARIABLE} must have from 8 to 400 characters.")
        require(reply)
        kept = "" if self._given else f" Its password is in {self._path()}."
        say(f"Registered {self.name} as a bot.{kept}")

    async def _log_in(self, link: Link, password: str = "") -> None:
        if not (password := password or self._given or self._saved_password()):
            raise Failure(
                f"{self.name} is a bot on this server already, and there is no {self._path()}."
                f" Put its password in {PASSWORD_VARIABLE}, or choose another --name."
            )
        if (reply := await link.send(f"LOGIN {self.name} {password}")).get("error") == "bad_login":
            source = PASSWORD_VARIABLE if password == self._given else self._path()
            raise Failure(
                f"{self.name} is taken, and its password is not the one in {source}."
                " Correct that, or choose another --name."
            )
        require(reply)

    def _path(self) -> Path:
        """One file for each server, so that no server learns the password used on another."""
        home = os.environ.get("XDG_STATE_HOME") or Path("~/.local/state").expanduser()
        host = re.sub(r"[^a-z0-9.-]", "_", self._address.host.lower())
        name = quote(name_key(self.name), safe="")
        return Path(home) / "tlm" / f"{host}_{self._address.port}_{name}.password"

    def _saved_password(self) -> str:
        try:
            return self._path().read_text(errors="replace").strip().partition("\n")[0]
        except (FileNotFoundError, NotADirectoryError):
            return ""
        except (OSError, RuntimeError) as error:
            raise _cannot("read", error) from None

    def _save_new_password(self) -> str:
        password = secrets.token_urlsafe(24)
        try:
            self._path().parent.mkdir(0o700, parents=True, exist_ok=True)
            with output.replacing(self._path(), private=True) as draft:
                draft.write_text(f"{password}\n")
        except OSError as error:
            raise _cannot("keep", error) from None
        return password


def _cannot(verb: str, error: Exception) -> Failure:
    return Failure(
        f"Cannot {verb} the bot's password: {error}. Set XDG_STATE_HOME or {PASSWORD_VARIABLE}."
    )
