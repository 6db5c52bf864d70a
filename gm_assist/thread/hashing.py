from gm_assist.thread.record.signing import fingerprint

__all__ = ["fingerprint"]
