"""Telling a server that is not trusted from one that cannot be reached."""

import ssl


def certificate_problem(error: BaseException | None) -> str | None:
    """What to tell the user, if the error or one behind it is a certificate's."""
    while error:
        if isinstance(error, ssl.SSLCertVerificationError):
            return (
                f"The server's certificate is not trusted: {error.verify_message.rstrip('.')}. "
                "Behind a proxy, or if this Python has no certificates, set SSL_CERT_FILE to a "
                "file of those to trust."
            )
        error = error.__cause__ or error.__context__
    return None
