import ftplib
import os

ftp = ftplib.FTP("example.invalid")
ftp.login()
for name in os.listdir("reports"):
    ftp.storbinary("STOR " + name, open(os.path.join("reports", name), "rb"))
