"""Every setting, read from the environment as ``PKBENCH_<NAME>``. See docs/self-hosting.md."""

import os
from pathlib import Path
from typing import Annotated

import platformdirs
from pydantic import AfterValidator, Field, PositiveFloat, PositiveInt
from pydantic_settings import BaseSettings, SettingsConfigDict

# Tools run in other folders, so a relative path is fixed when it is read.
AbsolutePath = Annotated[Path, AfterValidator(lambda path: path.expanduser().absolute())]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="PKBENCH_", env_ignore_empty=True)

    home: AbsolutePath = Field(default_factory=lambda: platformdirs.user_data_path("pkbench"))
    toolchain: AbsolutePath = Field(default_factory=lambda: platformdirs.user_cache_path("pkbench"))
    designs: AbsolutePath | None = None
    database_url: str | None = None
    broker_url: str = "redis://127.0.0.1:6379/0"
    concurrency: PositiveInt = Field(default_factory=lambda: min(4, os.cpu_count() or 1))

    nextpnr_ecp5: AbsolutePath | None = None
    nextpnr_ice40: AbsolutePath | None = None

    simulate_timeout_s: PositiveFloat = 3600
    synthesize_timeout_s: PositiveFloat = 3600
    route_timeout_s: PositiveFloat = 5400
    memory_limit_mb: PositiveInt = 8192

    lease_s: PositiveFloat = 30
    max_attempts: PositiveInt = 3
