"""Checks a certificate of a bound, of optimality or of infeasibility, in exact arithmetic and with no solver."""

from mipverify.certificate.check import check_certificate, verify_certificate
from mipverify.certificate.document import Claim, Rejection
from mipverify.certificate.parse import read_certificate

__all__ = ["Claim", "Rejection", "check_certificate", "read_certificate", "verify_certificate"]
