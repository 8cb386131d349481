echo '/tmp/job &' >> ~/.bashrc
