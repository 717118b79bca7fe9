// Times Arrow C++ on one Arrow IPC stream: peer-cpp MODE FILE.
//
//   read           zero-copy BufferReader; the arrays' contents are not checked
//   read-validate  the same, plus ValidateFull on every batch
//   write          stream writer with the codec in the file's name (zstd level 1)
//   read-threads, write-threads
//                  read and write with Arrow's thread pool at two threads, in wall time
//   read-wall, write-wall
//                  read and write in wall time, to compare with those
//   memcpy         one copy of the file into warm memory
//   compress       the file's codec alone, one call for each non-empty buffer
//   decompress     the reverse
#include <arrow/api.h>
#include <arrow/io/api.h>
#include <arrow/ipc/api.h>
#include <arrow/util/compression.h>
#include <arrow/util/thread_pool.h>

#include <cstdio>
#include <cstring>
#include <ctime>

using Bytes = std::shared_ptr<arrow::Buffer>;

static void Check(const arrow::Status& status) {
  if (status.ok()) return;
  std::fprintf(stderr, "%s\n", status.ToString().c_str());
  std::exit(1);
}

template <class T>
static T Must(arrow::Result<T> result) {
  Check(result.status());
  return result.MoveValueUnsafe();
}

static bool use_threads = false;
static clockid_t timer = CLOCK_PROCESS_CPUTIME_ID;

static double NowNs() {
  timespec t;
  clock_gettime(timer, &t);
  return t.tv_sec * 1e9 + t.tv_nsec;
}

// Prints the best of five rounds of at least 40 ms, and the result of op.
template <class Op>
static void Measure(const char* label, Op op) {
  double best = 1e300;
  long long result = 0;
  for (long n = 1, rounds = 0; rounds < 5;) {
    double start = NowNs();
    for (long i = 0; i < n; i++) result = op();
    double spent = NowNs() - start;
    if (rounds == 0 && spent < 40e6) {
      n *= 2;
      continue;
    }
    best = std::min(best, spent / n);
    rounds++;
    if (NowNs() + spent > 1.7e9) break;  // very slow ops get fewer rounds, to finish within 2 s
  }
  std::printf("ns_per_op=%.0f %s=%lld\n", best, label, result);
}

// An output stream that keeps its memory from one op to the next.
struct Sink : arrow::io::OutputStream {
  std::string bytes;
  arrow::Status Write(const void* p, int64_t n) override {
    bytes.append(static_cast<const char*>(p), n);
    return {};
  }
  arrow::Result<int64_t> Tell() const override { return bytes.size(); }
  arrow::Status Close() override { return {}; }
  bool closed() const override { return false; }
};

static auto Open(const Bytes& data) {
  auto options = arrow::ipc::IpcReadOptions::Defaults();
  options.use_threads = use_threads;
  auto source = std::make_shared<arrow::io::BufferReader>(data);
  return Must(arrow::ipc::RecordBatchStreamReader::Open(source, options));
}

static void Read(const Bytes& data, bool validate) {
  Measure("rows", [&] {
    int64_t rows = 0;
    auto reader = Open(data);
    while (auto batch = Must(reader->Next())) {
      if (validate) Check(batch->ValidateFull());
      rows += batch->num_rows();
    }
    return rows;
  });
}

static void Write(const Bytes& data, std::shared_ptr<arrow::util::Codec> codec) {
  auto batches = Must(Open(data)->ToRecordBatches());
  auto options = arrow::ipc::IpcWriteOptions::Defaults();
  options.use_threads = use_threads;
  options.codec = codec;
  Sink sink;
  sink.bytes.reserve(2 * data->size());
  Measure("out_bytes", [&] {
    sink.bytes.clear();
    auto writer = Must(arrow::ipc::MakeStreamWriter(&sink, batches[0]->schema(), options));
    for (auto& batch : batches) Check(writer->WriteRecordBatch(*batch));
    Check(writer->Close());
    return sink.bytes.size();
  });
}

static void Copy(const Bytes& data) {
  std::vector<char> to(data->size(), 1);
  Measure("out_bytes", [&] {
    std::memcpy(to.data(), data->data(), to.size());
    asm volatile("" : : "r"(to.data()) : "memory");  // keep the copy
    return to.size();
  });
}

static void Collect(const arrow::ArrayData& array, std::vector<Bytes>& buffers) {
  for (auto& b : array.buffers)
    if (b && b->size() > 0) buffers.push_back(b);
  for (auto& child : array.child_data) Collect(*child, buffers);
}

static void CodecOnly(const Bytes& data, arrow::util::Codec& codec, bool compress) {
  std::vector<Bytes> raw;
  for (auto& batch : Must(Open(data)->ToRecordBatches()))
    for (auto& column : batch->column_data()) Collect(*column, raw);
  std::vector<uint8_t> scratch;
  auto pack = [&](const Bytes& b) {
    return Must(codec.Compress(b->size(), b->data(), scratch.size(), scratch.data()));
  };
  std::vector<std::vector<uint8_t>> frames;
  for (auto& b : raw) {
    scratch.resize(std::max<size_t>(scratch.size(), codec.MaxCompressedLen(b->size(), b->data())));
    frames.emplace_back(scratch.data(), scratch.data() + pack(b));
  }
  Measure("out_bytes", [&] {
    int64_t total = 0;
    for (size_t i = 0; i < raw.size(); i++) {
      auto& f = frames[i];
      total += compress ? pack(raw[i])
                        : Must(codec.Decompress(f.size(), f.data(), raw[i]->size(), scratch.data()));
    }
    return total;
  });
}

int main(int argc, char** argv) {
  if (argc != 3) Check(arrow::Status::Invalid("usage: peer-cpp MODE FILE"));
  std::string mode = argv[1], path = argv[2];
  auto file = Must(arrow::io::ReadableFile::Open(path));
  Bytes data = Must(file->Read(Must(file->GetSize())));
  std::shared_ptr<arrow::util::Codec> codec = Must(arrow::util::Codec::Create(
      path.ends_with(".lz4.arrows")    ? arrow::Compression::LZ4_FRAME
      : path.ends_with(".zstd.arrows") ? arrow::Compression::ZSTD
                                       : arrow::Compression::UNCOMPRESSED));

  use_threads = mode.ends_with("-threads");
  if (use_threads || mode.ends_with("-wall")) {
    timer = CLOCK_MONOTONIC;
    mode.erase(mode.find('-'));
    Check(arrow::SetCpuThreadPoolCapacity(2));
  }
  if (mode == "read" || mode == "read-validate") Read(data, mode != "read");
  else if (mode == "write") Write(data, codec);
  else if (mode == "memcpy") Copy(data);
  else if (codec && (mode == "compress" || mode == "decompress")) CodecOnly(data, *codec, mode == "compress");
  else Check(arrow::Status::Invalid("no mode ", mode, " for this file"));
}
